//! Matrices of 0 and 1, as programs, spreadsheets and people write them.

use crate::lab::Lab;
use crate::model::drawn;

#[test]
fn matrices_are_read_with_their_dead_border_and_without_their_padding() {
    let lab = Lab::new();
    let files = [
        "B0 = [0 1 0 0; 0 0 1 0; 1 1 1 0];",
        "% glider\nx = [0,1,0,0 % top\n     0,0,1,0\n     1,1,1,0]\nimshow(x)\n",
        "board = np.array([[0., 1., 0., 0.],\n  [0., 0., 1., 0.],\n  [1., 1., 1., 0.]], dtype=int)",
        "[[0 1 0 0]\n [0 0 1 0]\n [1 1 1 0]]",
        "[\n  [\n    0,\n    1,\n    0,\n    0\n  ],\n  [false, false, true, false],\n  [True, \
         True, True, False],\n]",
        "{{0,1,0,0},{0,0,1,0},{1,1,1,0}}",
        "[0, 1, 0, 0]\n[0, 0, 1, 0]\n[1, 1, 1, 0]\n",
        "# saved\n0.000e+00 1.000e+00 0.000e+00 0.000e+00\n0 0 1 0\n1 1 1 0\n",
        "\t0100\n\t0010\n\t1110\n",
        "0 1 0 0;\n0 0 1 0;\n1 1 1 0;\n",
        "Board 1\n2024\n\n0100\n\n0010\n\n1110\n",
        "sep=;\n0,0;1,0;0,0;0,0\n0;0;1;0\n1;1;1;0\n",
        "Report,,,,\n,,,,\nA,B,C,D,\n\"0\",\"1\",\"0\",\"0\",\n0, 0, 1, 0,\n   \n1,1,1,0,\n,,,,\n",
        "FALSE\tTRUE\tFALSE\tFALSE\n\t\t1\t\n1\t1\t1\t\n",
        "Title,,,\n,,,\n,1,,\n,,1,\n1,1,1,\n",
        ",1,,\n,,1\n1,1,1\n",
        "```csv\n0,1,0,0\n0,0,1,0\n1,1,1,0\n```\n",
    ];
    for file in files {
        assert_eq!(lab.seed(file), drawn(".O./..O/OOO"), "{file}");
        assert_eq!(
            lab.dry("seed -n 0")["view"],
            serde_json::json!({"x": 0, "y": 0, "width": 4, "height": 3}),
            "{file}"
        );
    }
    assert_eq!(lab.seed(",,\n,1,\n,,\n1,,\n,,\n"), drawn("/.O//O"));
    assert_eq!(lab.dry("seed -n 0")["view"]["height"], 5);
}

#[test]
fn a_slip_in_a_matrix_is_named_and_never_skipped() {
    let lab = Lab::new();
    let files = [
        ("0,1,O\n1,1,1\n", "line 1: 'O' in column 3"),
        ("01l0\n1111\n", "line 1: 'l' in column 3"),
        ("0,1\n1,2\n", "line 2: '2' in column 2"),
        ("#DIV/0!,1,0\n1,1,1\n", "'#DIV/0!' in column 1"),
        ("0,1,0\n1,#N/A,1\n", "'#N/A' in column 2"),
        (",n/a,\n1,,1\n", "'n/a' in column 2"),
        (",0,1,2\n0,0,1,0\n", "without labels"),
        ("0 1 0\n1 1\n", "line 2: this row has 2 cells"),
        ("0100\n010\n", "line 2: this row has 3 cells"),
        ("[[0, 1], [1, 1]", "brackets"),
        ("A = [0 1; 0 0]';", "transposed"),
        (",1\n\n1,1,1\n", "line 2: a blank line"),
    ];
    files.into_iter().for_each(|(file, cause)| lab.refuses_seed(file, cause));
}
