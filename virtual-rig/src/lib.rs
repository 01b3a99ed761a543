//! An emulated controller, arm, camera and phone, as awkward as hardware.
