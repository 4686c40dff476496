"""Works out the course of a knockout or a Swiss tournament from its results."""
