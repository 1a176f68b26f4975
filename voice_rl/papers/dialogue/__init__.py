"""Toyoda and Shinozaki's agent, which learns to answer spoken questions with NOT."""
