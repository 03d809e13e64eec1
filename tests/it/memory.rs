//! What a scene holds stays within `--memory`.
