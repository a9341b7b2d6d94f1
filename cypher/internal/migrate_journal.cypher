// Format 1 to 2: turn one step's rows of [identity, identity, earlier decision] into UNDONE links.
MATCH (step:Kgt {kgt: $step})
SET step.pairs = $pairs, step.nodes = '{}', step.decisions = null
WITH step
UNWIND $rows AS row
MATCH (a:Kgt {kgt: row[0]})
MATCH (b:Kgt {kgt: row[1]}) WHERE row[2] IS NOT NULL
CREATE (a)-[:UNDONE {
  kgt_step: $step, kgt_type: CASE row[2] WHEN 'reject' THEN 'REJECTED' ELSE 'ACCEPTED' END,
  relation: CASE row[2] WHEN 'synonym' THEN 'synonym' ELSE 'related' END,
  synonym: CASE row[2] WHEN 'synonym' THEN true END
}]->(b)
