import pytest

from hf_bilingual.cli import main


@pytest.fixture
def symmetrize(tmp_path, capsys):
    def run(forward, reverse, *options):
        (tmp_path / "forward").write_bytes(forward.encode())
        (tmp_path / "reverse").write_bytes(reverse.encode())
        status = main(["symmetrize", str(tmp_path / "forward"), str(tmp_path / "reverse"), *options])
        return capsys.readouterr()[status]

    return run


def test_a_line_for_each_line_in_the_files_own_base(symmetrize):
    assert symmetrize("\ufeff1-1 2-3\r\n\r\n5-5\r\n", "1-1 2-2\n\n\n\n") == "1-1 2-2 2-3\n\n5-5\n\n"


def test_the_reverse_file_may_be_target_source(symmetrize):
    assert symmetrize("0-1 2-0\n", "1-0 1-1\n", "-c", "intersect", "--swap-reverse") == "0-1\n"


def test_faults_name_the_file_and_the_line(symmetrize, tmp_path):
    assert "reverse, line 2: " in symmetrize("0-0\n", "0-0\n1-1\n")
    assert "forward, line 2: '1:1' is not a link" in symmetrize("0-0\n1:1\n", "0-0\n1-1\n")
    assert "also an input" in symmetrize("0-0\n", "0-0\n", "-o", str(tmp_path / "forward"))
