// Live words by the keys that the text gives them now. That is the key in a word's identity,
// unless it has a kgt_key. The key of a renamed or merged word still leads to it.
CALL () {
  UNWIND $keys AS key
  MATCH (w:Kgt {kgt: $thesaurus + '/word/' + key}) WHERE w.kgt_key IS NULL OR w.kgt_edit IS NOT NULL
  RETURN key, w
  UNION ALL
  MATCH (w:Kgt {thesaurus: $thesaurus}) WHERE w.kgt_key IN $keys
  RETURN w.kgt_key AS key, w
}
OPTIONAL MATCH (into:Kgt {kgt: $thesaurus + '/word/' + w.kgt_into})
WITH key, coalesce(into, w) AS w WHERE w.retired IS NULL
RETURN key, w.text AS text
