//! Tests any phone with a camera and a stylus on a robot arm.
