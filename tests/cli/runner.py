import json
import shlex

from click.testing import CliRunner

from cronmod_node.cli import main


class Cli:
    """Runs a command line in this process, as `cronmod` would."""

    def __init__(self, default_home):
        self.home = default_home
        self._runner = CliRunner(env={"CRONMOD_HOME": str(default_home)}, catch_exceptions=False)

    def run(self, line, *more, stdin=None):
        arguments = [*shlex.split(line), *map(str, more)]
        return self._runner.invoke(main, arguments, input=stdin, prog_name="cronmod")

    def __call__(self, line, *more, stdin=None):
        result = self.run(line, *more, stdin=stdin)
        assert result.exit_code == 0, result.output
        return result.stdout

    def json(self, line, *more, stdin=None):
        return json.loads(self(line, *more, "-o", "json", stdin=stdin))

    def error(self, line, *more, stdin=None):
        result = self.run(line, *more, stdin=stdin)
        assert result.exit_code in (1, 2), result.output
        assert result.stdout == ""
        return result.stderr
