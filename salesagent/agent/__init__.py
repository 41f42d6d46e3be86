"""The model and its tools. Imported only when a model is named."""
