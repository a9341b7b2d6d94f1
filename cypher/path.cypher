// The strongest chain between two words: the highest product of scores, in up to 12 steps.
// An accepted pair scores 1. Chains grow from the two ends in turn. No score is above 1, so only
// one that is stronger than the square root of the best so far can be half of a better one.
// :param {thesaurus: "demo", word: "sine", other: "eigenvalue"}
MATCH (a:Word:Kgt {thesaurus: $thesaurus, text: $word})
USING INDEX SEEK a:Kgt(thesaurus, text) WHERE a.retired IS NULL
MATCH (b:Word:Kgt {thesaurus: $thesaurus, text: $other})
USING INDEX SEEK b:Kgt(thesaurus, text) WHERE b.retired IS NULL AND b <> a
WITH [w IN [a, b] | {last: w, side: toInteger(w = b), strength: 1.0, nodes: [w], scores: []}] AS ends
// Inside reduce, `head([name IN [value] | result])` gives a value a name.
WITH reduce(found = {chains: ends, best: {strength: 0.0}}, turn IN range(0, 23) | coalesce(
  head([front IN [[c IN found.chains
    WHERE c.side = turn % 2 AND size(c.scores) = turn / 2 AND c.strength ^ 2 >= found.best.strength
  ]] WHERE front <> [] |
  head([longer IN [COLLECT {
    UNWIND front AS c
    WITH c, c.last AS w
    WITH c, w, [(w)-[no:REJECTED]-(o) WHERE coalesce(no.relation, 'related') = 'related' | o] AS barred
    MATCH (w)-[r:RELATED_TO|ACCEPTED]-(o) WHERE (r.kgt > 0 OR type(r) = 'ACCEPTED') AND NOT o IN barred
    WITH c, o, CASE type(r) WHEN 'ACCEPTED' THEN 1.0 ELSE r.score END AS score
    RETURN {last: o, side: c.side, strength: c.strength * score, shorter: c, score: score}
  }] |
  // Cypher cannot aggregate here, so the chains to each word are sorted together, the best first.
  head([sorted IN [COLLECT {
    UNWIND found.chains + longer AS chain
    RETURN chain ORDER BY chain.last, chain.side = turn % 2, chain.strength DESC, chain.shorter IS NOT NULL
  }] |
  // A new chain is kept if it is the best from its end. It meets those from the other end.
  head([kept IN [COLLECT {
    UNWIND range(0, size(sorted) - 1) AS i
    WITH i, sorted[i] AS new, CASE WHEN i > 0 THEN sorted[i - 1] END AS before
    WHERE new.shorter IS NOT NULL AND (i = 0 OR before.last <> new.last OR before.side <> new.side)
    WITH i, new, new.last AS w WHERE new.strength > 0 AND w:Kgt AND w.retired IS NULL
    RETURN {
      last: w, side: new.side, strength: new.strength,
      nodes: new.shorter.nodes + w, scores: new.shorter.scores + new.score,
      meets: [o IN sorted[CASE WHEN i > 13 THEN i - 13 ELSE 0 END..i] WHERE o.last = w]
    }
  }] |
  {chains: found.chains + kept, best: coalesce(head(COLLECT {
    UNWIND kept AS one
    UNWIND one.meets AS rest
    WITH CASE one.side WHEN 0 THEN [one, rest] ELSE [rest, one] END AS halves, one.strength * rest.strength AS strength
    WHERE size(one.scores + rest.scores) <= 12 AND strength > found.best.strength * 1.000000000001
    WITH strength, halves[0].scores + reverse(halves[1].scores) AS scores,
      [w IN halves[0].nodes + tail(reverse(halves[1].nodes)) | w.text] AS words
    RETURN {words: words, scores: scores, strength: strength} ORDER BY strength DESC, words LIMIT 1
  }), found.best)}
])])])]),
  // One end has no chain left to extend. If it has not met the other by now, it never will.
  CASE WHEN found.best.strength > 0 THEN found ELSE {chains: [], best: found.best} END
)).best AS best
WHERE best.strength > 0
RETURN best.words AS words, best.scores AS scores, best.strength AS strength
