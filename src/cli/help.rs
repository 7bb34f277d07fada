//! Help text that is not attached to a flag.

/// What `-h` prints. It fits 80 columns by 24 lines.
pub const SUMMARY: &str = "\
Render Conway's Game of Life to a GIF, PNG frames or video

Usage: lifereel [OPTIONS] SEED...

  SEED...            A pattern file, a picture, 'random' or a name from --list
  -o PATH            x.gif, .apng, .png, .mp4, .pdf, frames/  [out/NAME.gif]
  -n N               Generations to draw  [a loop, or the whole story]
  --from G, --step K Start at generation G; draw every Kth
  --fps F            Frames a second  [10, or 25 if the clip speeds up]
  --duration S       Length in seconds  [at most 20 without -n]
  --board WxH        Board in cells  [fits the clip; 50x50 for random]
  --edges KIND       infinite, dead, torus, mobius, cylinder or klein
  --size SIZE        WxH, 720p, 1080p or 4k  [about 700 pixels]
  --theme NAME       light, dark, paper, blueprint, chalkboard or amber
  --color-by WHAT    state, fate, age or trail
  --counter, --graph, --caption TEXT
                     Annotations below the board
  --help             Every flag, with examples

Try: lifereel glider-gun
";

pub const EXAMPLES: &str = "\
Examples:
  lifereel glider-gun
      A seamless loop in out/glider-gun.gif
  lifereel random --density 0.3 --rng-seed 7 -n 200 --size 1080p -o frames/
      Numbered PNG frames, and the ffmpeg command for them
  lifereel acorn --theme dark --counter -o acorn.mp4
      A video, through the ffmpeg on the PATH
  lifereel block toad pulsar glider --size 1080p
      Titled panels, in one loop
  lifereel glider -n 4 --color-by fate --sheet 5 -o handout.png
      A handout that explains the rules";
