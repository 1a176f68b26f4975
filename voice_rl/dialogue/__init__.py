"""An agent that learns names from sound and pictures, and to answer questions from reward."""
