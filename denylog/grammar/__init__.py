"""From rule files and Log4j patterns to the model."""
