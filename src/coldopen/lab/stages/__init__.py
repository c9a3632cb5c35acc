"""The steps that methods are made of. A function's keyword-only arguments are its options."""
