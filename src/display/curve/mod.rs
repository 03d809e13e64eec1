//! display/curve
