// The words that an editor has changed, each with the text of the word that it was merged into.
MATCH (w:Kgt {thesaurus: $thesaurus}) WHERE w.kgt_edit IS NOT NULL
OPTIONAL MATCH (into:Kgt {kgt: $thesaurus + '/word/' + w.kgt_into})
RETURN w.kgt AS kgt, w.text AS text, w.kgt_edit AS kgt_edit, into.text AS into ORDER BY kgt
