import subprocess
import sys


def test_reading_a_question_does_not_load_what_infers_the_semantics():
    """Those are cached, and loading it would slow every start of the command."""
    script = "import sys, salesagent.reader; print('salesagent.semantics.inference.survey' in sys.modules)"
    assert (
        subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout == "False\n"
    )
