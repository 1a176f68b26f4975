"""The ear, the eye, and where an utterance begins and ends. They know no meanings."""
