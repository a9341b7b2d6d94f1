"""An editor's decisions: from commands, review sheets and other thesauri to the graph."""
