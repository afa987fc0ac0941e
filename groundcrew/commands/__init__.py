"""One module for each thing that a person or an agent asks for. None of them prints."""
