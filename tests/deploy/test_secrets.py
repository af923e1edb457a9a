from deploy.compose.make_secrets import make_secrets


def made_in(root):
    for name in ("api", "grafana", "redis"):
        (root / name).mkdir(parents=True, exist_ok=True)
    make_secrets(root)
    return {str(path.relative_to(root)): path.read_text() for path in root.glob("*/*")}


def test_each_stack_has_its_own_secrets_and_keeps_them(tmp_path, capsys):
    first, second = made_in(tmp_path / "first"), made_in(tmp_path / "second")
    assert len({*first.values(), *second.values()}) == 2 * len(first) == 8
    assert made_in(tmp_path / "first") == first
    assert first["redis/redis.conf"] == f"requirepass {first['redis/password']}"
    assert first["redis/password"].strip() not in capsys.readouterr().out


def test_an_emptied_password_is_replaced(tmp_path):
    before = made_in(tmp_path)
    (tmp_path / "redis/password").write_text("\n")
    after = made_in(tmp_path)
    assert (
        len(after["redis/password"]) > 32 and after["redis/password"] in after["redis/redis.conf"]
    )
    assert after["api/keys"] == before["api/keys"]
