from kg_thesaurus.cli.main import run

run()
