//! The bugs that the differential tests have found, each reduced to a few instructions.
