"""What the model takes for a call."""

from xlate.cpp.model.calling.graph import calls_of
from xlate.cpp.model.program import program_of


def test_inline_assembly_calls_no_lambda():
    program, _ = program_of('void f(int x) { asm volatile("" : "+r"(x)); }  void g() { [](int) {}(1); }')
    calls = calls_of(program, *program.declared("f"))
    assert calls and not any(call.callees.candidates for call in calls)
