"""Benchmarks of the whole product, and the stand-in for Telegram that they run against."""
