from glyphwire.project.examples import copy_example


def test_the_copy_of_a_read_only_example_can_be_written(tmp_path):
    samples = tmp_path / "shipped" / "samples"
    samples.mkdir(parents=True)
    files = [samples / "a.png", samples.with_name("a.gwproj")]
    for file in files:
        file.touch(0o444)
    for folder in (samples, samples.parent):
        folder.chmod(0o555)
    copy_example(files[1], copy := tmp_path / "copy")
    writable = {path.name: bool(path.stat().st_mode & 0o200) for path in (copy, *copy.rglob("*"))}
    assert writable == dict.fromkeys(("copy", "samples", "a.png", "a.gwproj"), True)
