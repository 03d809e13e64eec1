//! Data files, as `asset.load` reads them.
