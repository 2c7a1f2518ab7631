"""Following a work-item to the operation at which two sides part."""

from fractions import Fraction

import numpy as np
import pytest

from tracing import STRICT, SWITCH, Case, line_of, reals, zeros

HEAD = """
    kernel void k(global float *out, global const float *in) {
        int i = get_global_id(0);
"""
QUOTIENTS = """
    kernel void k(global float *out) {
        int i = get_global_id(0);
        out[i] = 1.0f / (i + 1);  // HERE
    }"""


def conformances(operation):
    return [operation[side] and operation[side]["conformance"]
            for side in ("reference", "other")]


def test_a_contraction_with_its_operands_and_exact_result(tmp_path):
    data = reals()
    first = Case(tmp_path, SWITCH + """
        float square_less(float x) { return x * x - 1.5f; }  // HERE
        """ + HEAD + """
        float x = in[i] + 1;
        out[i] = square_less(x) * 3;
    }""", zeros(), data).first(*STRICT)

    x = data[first["work_item"][0]] + np.float32(1)
    exact = Fraction(float(x)) ** 2 - Fraction(3, 2)
    assert (first["kind"], first["name"]) == ("contraction", "a*b-c")
    assert [each["value"] for each in first["operands"]] == [x, x, 1.5]
    assert float(first["exact"]) == pytest.approx(float(exact), rel=1e-12)
    assert first["other"]["value"] == x * x - np.float32(1.5)
    assert first["reference"]["value"] == np.float32(exact)
    assert first["other"]["error_ulp"] == pytest.approx(float(
        abs(Fraction(first["other"]["value"]) - exact)
        / Fraction(float(np.spacing(np.float32(exact))))))
    assert first["reference"]["manner"] == "fused"
    assert first["other"]["manner"] == "not fused"
    assert conformances(first) == ["within", "within"]


@pytest.mark.long
def test_a_component_of_a_vector_of_doubles(tmp_path):
    first = Case(tmp_path, SWITCH + """
        kernel void k(global double *out, global const double *in) {
            int i = get_global_id(0);
            double4 v = (double4)(1, 2, in[i], 4);
            v -= v * v.z;  // HERE
            out[i] = v.z;
        }""", zeros(dtype=np.float64), reals(dtype=np.float64)).first(*STRICT)
    assert (first["component"], first["name"]) == (2, "a-b*c")
    assert first["other"]["type"] == "double"


@pytest.mark.long
def test_the_writer_of_a_scattered_element_is_found(tmp_path):
    first = Case(tmp_path, SWITCH + HEAD + """
        float x = in[i];
        float rarely_used = x * x - 1.1f;  // HERE
        out[(i * 13 + 5) % 64] = i == 41 ? rarely_used : x;
    }""", zeros(), np.full(64, 1.0488, np.float32)).first(*STRICT)
    assert first["work_item"] == [41, 0, 0]


@pytest.mark.long
def test_the_last_pass_of_a_long_loop(tmp_path, pocl):
    first = Case(tmp_path, """
        kernel void k(global float *out, float tiny) {
            for (int n = 0; n <= 1000000; n++) {
                float x = n < 1000000 ? 2 : tiny;
                *out = x * 1e-10f;  // HERE
            }
        }""", zeros(1), np.float32(1e-30), on=pocl).first(
        "--add-flags", "-cl-denorms-are-zero")
    assert first["operands"][0]["value"] == np.float32(1e-30)


def test_a_value_from_another_work_item(tmp_path):
    data = np.ones(64, np.float32)
    data[27] = 1.0001
    first = Case(tmp_path, SWITCH + HEAD + """
        local float sums[16];
        int own = get_local_id(0);
        sums[own] = in[i] * in[i] - 1;  // HERE
        for (int half_ = 8; half_; half_ /= 2) {
            barrier(CLK_LOCAL_MEM_FENCE);
            if (own < half_) sums[own] += sums[own + half_];
        }
        if (!own) out[get_group_id(0)] = sums[0];
    }""", zeros(4), data, items="64/16").first(*STRICT)
    assert first["work_item"] == [27, 0, 0]


def test_a_decision_that_makes_the_difference_large(tmp_path):
    source = SWITCH + HEAD + """
        float rest = in[i] * in[i] - out[i];  // HERE
        if (rest > 0)  // DECISION
            out[i] = 100;
        else
            out[i] = sqrt(in[i]);
    }"""
    trace = Case(tmp_path, source, reals() * reals(), reals()).trace(*STRICT)
    assert trace["first"]["place"]["line"] == line_of(source)
    assert trace["amplifier"]["place"]["line"] == line_of(source, "DECISION")
    assert trace["violation"] is None


@pytest.mark.long
def test_different_code_is_not_blamed_on_an_operation(tmp_path):
    trace = Case(tmp_path, HEAD + """
        #ifdef STRICT
        out[i] = in[i] + 1;
        #else
        out[i] = in[i] - 1;
        #endif
    }""", zeros(), reals()).trace(*STRICT)
    assert trace["first"] is None
    assert "different code" in trace["reason"]


@pytest.mark.long
def test_the_work_group_size(tmp_path):
    first = Case(tmp_path, HEAD + """
        int size = get_local_size(0);  // HERE
        out[i] = in[i] * size;
    }""", zeros(), reals(), items="64/8").first("--local-size", "4")
    assert first["kind"] == "geometry"


def test_alone_the_recorded_output_stands_for_the_absent_side(tmp_path):
    case = Case(tmp_path, SWITCH + HEAD + """
        out[i] = in[i] * in[i] - 1.5f;  // HERE
    }""", zeros(), reals())
    alone, both = case.trace("--alone", *STRICT), case.trace(*STRICT)
    assert not alone["presumed"]
    assert alone["first"]["reference"].pop("inferred")
    assert not both["first"]["reference"].pop("inferred")
    assert alone["first"] == both["first"]


@pytest.mark.long
def test_alone_several_candidates_are_only_presumed(tmp_path):
    trace = Case(tmp_path, SWITCH + HEAD + """
        out[i] = (in[i] * in[i] - 1.5f) / sin(in[i]);
    }""", zeros(), reals()).trace("--alone", *STRICT)
    assert trace["presumed"]
    assert [each["name"] for each in trace["origins"]] == ["a*b-c", "sin", "/"]
    assert trace["first"]["reference"] is None


@pytest.fixture(scope="module")
def on_two_runtimes(tmp_path_factory, pocl, oclgrind):
    """PoCL's results, against an Oclgrind whose compiler has a fault."""
    source = HEAD + """
        float x = cbrt(in[i]);  // ROOT
        int n = rotate(i, 1) + 1;  // TURN
        out[i] = x + n + in[i + 64] * 1e30f;  // TINY
    }"""
    data = np.concatenate([np.full(64, 8, np.float32),
                           np.full(64, 1e-38, np.float32) / 2])
    case = Case(tmp_path_factory.mktemp("two"), source, zeros(), data, on=pocl)
    return lambda fault: (source, case.trace(
        "--icd", oclgrind.icd, env={"OCLGRIND_BUILD_OPTIONS": fault}))


def test_a_function_outside_the_specification(on_two_runtimes):
    source, trace = on_two_runtimes("-Dcbrt=sqrt")
    assert trace["violation"] == trace["first"]
    assert trace["first"]["place"]["line"] == line_of(source, "ROOT")
    assert trace["first"]["exact"] == "2"
    assert trace["first"]["other"]["allowed"] == "2 ULP"
    assert conformances(trace["first"]) == ["within", "outside"]


@pytest.mark.long
def test_a_wrong_integer(on_two_runtimes):
    source, trace = on_two_runtimes("-Drotate=hadd")
    assert trace["first"]["place"]["line"] == line_of(source, "TURN")
    assert trace["first"]["kind"] == "exact"


@pytest.mark.long
def test_a_flushed_denormal(tmp_path, pocl):
    first = Case(tmp_path, HEAD + """
        float tiny = in[i] * 1e-30f;
        float tinier = tiny * 1e-10f;  // HERE
        out[i] = tinier * 1e30f;
    }""", zeros(), reals(), on=pocl).first(
        "--add-flags", "-cl-denorms-are-zero")
    assert (first["kind"], first["other"]["value"]) == ("denormal", 0)
    assert conformances(first) == ["within", "within"]


@pytest.mark.long
def test_a_conversion_out_of_range(tmp_path, pocl, oclgrind):
    case = Case(tmp_path, HEAD + """
        out[i] = (uint)(in[i] * 1e12f);  // HERE
    }""", zeros(), reals(), on=pocl)
    trace = case.trace("--icd", oclgrind.icd)
    if trace is None:
        pytest.skip("both runtimes happen to convert alike")
    assert trace["undefined"]["place"]["line"] == line_of(case.source)
    assert trace["violation"] is None


def test_an_overflow_on_which_both_sides_agree(tmp_path):
    case = Case(tmp_path, SWITCH + HEAD + """
        int large = (i + 2) * 0x7fffffff;  // OVERFLOW
        out[i] = in[i] * in[i] - (large != 0);  // HERE
    }""", zeros(), reals())
    trace = case.trace(*STRICT)
    assert trace["first"]["place"]["line"] == line_of(case.source)
    assert trace["undefined"]["place"]["line"] == line_of(case.source,
                                                          "OVERFLOW")


@pytest.mark.long
def test_a_relaxed_division(tmp_path, intel):
    first = Case(tmp_path, QUOTIENTS, zeros(4096), on=intel).first(
        "--add-flags", "-cl-fast-relaxed-math")
    assert (first["name"], first["other"]["allowed"]) == ("/", "2.5 ULP")
    assert conformances(first) == ["within", "within"]


@pytest.mark.parametrize("how", [(), ("--alone",)])
def test_division_on_a_gpu(tmp_path, nvidia, how):
    first = Case(tmp_path, QUOTIENTS, zeros(4096), on=nvidia).first(
        "--add-flags", "-cl-fp32-correctly-rounded-divide-sqrt", *how)
    assert conformances(first) == ["within", "within"]
    assert first["reference"]["allowed"] == "2.5 ULP"
    assert first["other"]["manner"] == "correctly rounded"
    assert first["reference"]["error_ulp"] > 0.5


@pytest.mark.long
@pytest.mark.parametrize("operand, vanishes", [("x", False), ("y = x", True)])
def test_a_fault_that_hides_when_it_is_logged(tmp_path, pocl, oclgrind,
                                              operand, vanishes):
    """This compiler's fabs() fails only if its argument is spelled briefly."""
    source = HEAD + f"""
        float x = in[i] + 1, y;
        float z = fabs({operand});  // HERE
        out[i] = z * 2;
    }}"""
    trace = Case(tmp_path, source, zeros(), reals(), on=pocl).trace(
        "--icd", oclgrind.icd,
        env={"OCLGRIND_BUILD_OPTIONS": "-Dfabs(x)=(sizeof#x<9?-(x):(x))"})
    assert (trace["first"] is None) == vanishes
    place = trace["sensitive"] if vanishes else trace["first"]["place"]
    assert place["line"] == line_of(source)


@pytest.mark.long
def test_a_fault_that_only_logging_brings_is_not_the_kernels(tmp_path, pocl,
                                                             oclgrind):
    """This compiler's fabs() fails if its argument is spelled at length."""
    source = SWITCH + HEAD + """
        float x = in[i], z = fabs(x);
        out[i] = z * x + 0.1f;  // HERE
    }"""
    case = Case(tmp_path, source, zeros(), reals(), on=pocl)
    trace = case.trace(
        "--icd", oclgrind.icd, *STRICT,
        env={"OCLGRIND_BUILD_OPTIONS": "-Dfabs(x)=(sizeof#x>9?-(x):(x))"})
    if trace is None:
        pytest.skip("PoCL does not fuse on this processor")
    assert trace["violation"] is None
    assert trace["first"]["place"]["line"] == line_of(source)


@pytest.mark.long
def test_butterflies_round_a_barrier(tmp_path, pocl, intel):
    case = Case(tmp_path, """
        kernel void k(global double *out, global const double *in) {
            int i = get_global_id(0);
            double a = in[i], b = in[i + 64], c = in[i + 128], t = a;
            a = fma(c, b, t); b = fma(-c, b, t);
            barrier(CLK_LOCAL_MEM_FENCE);
            t = a;
            a = fma(c, b, t); b = fma(-c, b, t);  // HERE
            out[i] = a; out[i + 64] = b;
        }""", zeros(128, np.float64), reals(192, dtype=np.float64),
                items="64/64", on=pocl)
    answer = case.ask("trace", "rounding", "--icd", intel.icd)
    if answer["trace"] is None:
        pytest.skip("this version of Intel's compiler gets it right")
    assert answer["rounding"]["answer"] == "cannot"
    violation = answer["trace"]["violation"]
    assert violation["place"]["line"] == line_of(case.source)
    assert conformances(violation) == ["within", "outside"]


@pytest.mark.long
def test_a_compensated_sum_that_the_optimiser_undoes(tmp_path, pocl):
    case = Case(tmp_path, HEAD + """
        float sum = 0, lost = 0;
        for (int n = 0; n < 1000; n++) {
            float term = in[(i + n) % 64] - lost;
            float next = sum + term;
            lost = (next - sum) - term;  // HERE
            sum = next;
        }
        out[i] = sum;
    }""", zeros(), reals(), on=pocl)
    answer = case.ask("trace", "rounding", "--add-flags",
                      "-cl-fast-relaxed-math")
    trace = answer["trace"]
    assert answer["rounding"]["answer"] == "can"
    assert trace["violation"] is None
    place = trace["sensitive"] or trace["first"]["place"]
    assert place["line"] == line_of(case.source), trace


@pytest.mark.long
def test_a_large_kernel_is_narrowed_down_to_the_operation(tmp_path):
    first = Case(tmp_path, SWITCH + HEAD + "float x = in[i];\n"
                 + "x = (x + x) / 2 + (x - x);\n" * 400 + """
        out[i] = 2 * (x * in[i] - 1.5f);  // HERE
    }""", zeros(), reals()).first(*STRICT)
    assert first["name"] == "a*b-c"


@pytest.mark.long
def test_one_work_item_among_a_million(tmp_path, pocl):
    first = Case(tmp_path, HEAD + """
        if (i == 900001)
            *out = *in * 1e-10f;  // HERE
    }""", zeros(1), np.full(1, 1e-30, np.float32), items=1 << 20, on=pocl
    ).first("--add-flags", "-cl-denorms-are-zero")
    assert first["work_item"] == [900001, 0, 0]
