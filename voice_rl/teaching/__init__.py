"""The taught memory, and crediting a teacher's reward."""
