// A step leaves the journal, but a $later one stands on these pairs. To undo that one must now
// bring back what was there before both.
UNWIND $pairs AS pair
MATCH (:Kgt {kgt: pair[0]})-[old:UNDONE]-(:Kgt {kgt: pair[1]}) WHERE old.kgt_step IN [$step, $later]
WITH old, old.kgt_step = $later AS theirs
FOREACH (_ IN CASE WHEN theirs THEN [] ELSE [1] END | SET old.kgt_step = $later)
FOREACH (_ IN CASE WHEN theirs THEN [1] ELSE [] END | DELETE old)
