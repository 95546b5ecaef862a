"""Raw text to sentences to a Forest, for the pipe and the commands alike."""
