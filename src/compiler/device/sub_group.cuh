// The sub-group functions.
