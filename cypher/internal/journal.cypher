// The steps of curation that can be undone, the last first.
MATCH (step:Kgt) WHERE step.kgt STARTS WITH $prefix
RETURN step.kgt AS kgt, step.by AS by, step.at AS at, step.pairs AS pairs, step.nodes AS nodes,
  step.decisions AS decisions, step.file AS file, step.rows AS rows, step.agreed AS agreed,
  step.number AS number
ORDER BY number DESC
