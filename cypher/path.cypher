// The strongest chain between two words: the highest product of scores, in up to 12 steps.
// An accepted pair scores 1. Chains grow from the two ends in turn. No score is above 1, so only
// one that is stronger than the square root of the best so far can be half of a better one.
// :param {thesaurus: "demo", word: "sine", other: "eigenvalue"}
MATCH (a:Word:Kgt {thesaurus: $thesaurus, text: $word})
USING INDEX SEEK a:Kgt(thesaurus, text) WHERE a.retired IS NULL
MATCH (b:Word:Kgt {thesaurus: $thesaurus, text: $other})
USING INDEX SEEK b:Kgt(thesaurus, text) WHERE b.retired IS NULL AND b <> a
WITH [w IN [a, b] | {last: w, side: toInteger(w = b), strength: 1.0, nodes: [w], scores: []}] AS ends
WITH reduce(found = {chains: ends, best: {strength: 0.0}}, turn IN range(0, 23) | coalesce(head(COLLECT {
  WITH [c IN found.chains
    WHERE c.side = turn % 2 AND size(c.scores) = turn / 2 AND c.strength ^ 2 >= found.best.strength
  ] AS front WHERE front <> []
  WITH COLLECT {
    UNWIND front AS c
    WITH c, c.last AS w
    WITH c, w, [(w)-[no:REJECTED]-(o) WHERE coalesce(no.relation, 'related') = 'related' | o] AS barred
    MATCH (w)-[r:RELATED_TO|ACCEPTED]-(o) WHERE (r.kgt > 0 OR type(r) = 'ACCEPTED') AND NOT o IN barred
    WITH c, o, CASE type(r) WHEN 'ACCEPTED' THEN 1.0 ELSE r.score END AS score
    RETURN {last: o, side: c.side, strength: c.strength * score, shorter: c, score: score}
  } AS longer
  // Cypher cannot aggregate here, so the chains to each word are sorted together, the best first.
  WITH COLLECT {
    UNWIND found.chains + longer AS c
    RETURN c ORDER BY c.last, c.side = turn % 2, c.strength DESC, c.shorter IS NOT NULL
  } AS sorted
  WITH COLLECT {
    UNWIND range(0, size(sorted) - 1) AS i
    WITH i, sorted[i] AS c, CASE WHEN i > 0 THEN sorted[i - 1] END AS before
    WHERE c.shorter IS NOT NULL AND (i = 0 OR before.last <> c.last OR before.side <> c.side)
    WITH i, c, c.last AS w WHERE c.strength > 0 AND w:Kgt AND w.retired IS NULL
    RETURN {
      last: w, side: c.side, strength: c.strength,
      nodes: c.shorter.nodes + w, scores: c.shorter.scores + c.score,
      meets: [o IN sorted[CASE WHEN i > 13 THEN i - 13 ELSE 0 END..i] WHERE o.last = w]
    }
  } AS kept
  RETURN {chains: found.chains + kept, best: coalesce(head(COLLECT {
    UNWIND kept AS c
    UNWIND c.meets AS o
    WITH CASE c.side WHEN 0 THEN [c, o] ELSE [o, c] END AS halves, c.strength * o.strength AS strength
    WHERE size(c.scores + o.scores) <= 12 AND strength > found.best.strength * 1.000000000001
    WITH strength, halves[0].scores + reverse(halves[1].scores) AS scores,
      [w IN halves[0].nodes + tail(reverse(halves[1].nodes)) | w.text] AS words
    RETURN {words: words, scores: scores, strength: strength} ORDER BY strength DESC, words LIMIT 1
  }), found.best)}
}), found)).best AS best
WHERE best.strength > 0
RETURN best.words AS words, best.scores AS scores, best.strength AS strength
