//! Line icons.

/// SVG path data on a grid of 24 x 24, to be stroked.
pub type Icon = &'static str;

pub const BACKSPACE: Icon = "M8 5h13v14H8l-6-7zM11 9l6 6m0-6l-6 6";
pub const BAG: Icon = "M5 8h14l1 13H4zM9 11V6a3 3 0 0 1 6 0v5";
pub const BELL: Icon = "M4 18h16l-2-3v-5a6 6 0 0 0-12 0v5zM10 21h4";
pub const CALENDAR: Icon = "M4 6h16v15H4zM4 11h16M8 3v5m8-5v5";
pub const CAMERA: Icon = "M3 8h4l2-3h6l2 3h4v12H3zM12 10a3.5 3.5 0 1 0 .01 0";
pub const CAPS_LOCK: Icon = "M12 3l8 8h-4v5H8v-5H4zM8 20h8";
pub const CHECK: Icon = "M5 13l4 4L19 7";
pub const CHEVRON_DOWN: Icon = "M5 9l7 7 7-7";
pub const CHEVRON_LEFT: Icon = "M15 4l-8 8 8 8";
pub const CLOCK: Icon = "M12 3a9 9 0 1 0 .01 0M12 7v5l4 2";
pub const COMPOSE: Icon = "M11 5H4v15h15v-7M10 14l1-4 8-8 3 3-8 8z";
pub const ENTER: Icon = "M20 6v7H5m5-5l-5 5 5 5";
pub const ERASER: Icon = "M9 20l-6-6L14 3l8 8-9 9zM8 9l8 8M9 20h12";
pub const FOLDER: Icon = "M3 5h7l2 3h9v12H3z";
pub const GLOBE: Icon = "M12 3a9 9 0 1 0 .01 0M3 12h18M12 3c-5 5-5 13 0 18 5-5 5-13 0-18";
pub const HEART: Icon = "M12 20C-4 10 7-1 12 8c5-9 16 2 0 12";
pub const LOCK: Icon = "M5 11h14v10H5zM8 11V7a4 4 0 0 1 8 0v4";
pub const MAIL: Icon = "M3 5h18v14H3zM3 6l9 7 9-7";
pub const MESSAGE: Icon = "M3 4h18v13H10l-5 4v-4H3z";
pub const MICROPHONE: Icon = "M9 6a3 3 0 0 1 6 0v5a3 3 0 0 1-6 0zM5 11a7 7 0 0 0 14 0M12 18v4";
pub const MUSIC: Icon = "M9 18V5l11-2v13M9 18a3 3 0 1 0 0 .01M20 16a3 3 0 1 0 0 .01";
pub const PEN: Icon = "M4 20l1-5L17 3l4 4L9 19zM14 6l4 4";
pub const PHONE: Icon = "M4 4h5l2 5-3 2q2 4 5 5l2-3 5 2v5C11 21 3 13 4 4";
pub const PHOTO: Icon = "M3 4h18v16H3zM3 17l6-6 5 5 3-3 4 4M16 8v.1";
pub const PIN: Icon = "M12 22C-1 8 8 2 12 2s13 6 0 20M12 7a2.5 2.5 0 1 0 .01 0";
pub const RULER: Icon = "M2 16L16 2l6 6L8 22zM7 11l2 2m2-6l2 2";
pub const SHIFT: Icon = "M12 4l9 9h-5v7H8v-7H3z";
pub const SLIDERS: Icon = "M4 6h16M4 12h16M4 18h16M9 4v4m6 2v4m-7 2v4";
pub const SPACE: Icon = "M4 11v4h16v-4";
pub const SUN: Icon = "M12 8a4 4 0 1 0 .01 0M12 2v2m0 16v2M2 12h2m16 0h2M5 5l1 1m12 12l1 1M5 19l1-1M18 6l1-1";
pub const UNDO: Icon = "M8 4L3 9l5 5M3 9h12a5.5 5.5 0 0 1 0 11h-4";
pub const WIFI: Icon = "M2 9a15 15 0 0 1 20 0M6 13.5a9 9 0 0 1 12 0M10 18a3 3 0 0 1 4 0l-2 2z";
