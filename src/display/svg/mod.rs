//! display/svg
