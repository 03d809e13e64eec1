//! Every file that the command or a scene writes.
