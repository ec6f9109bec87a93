"""Reading and evaluating TeX: each right formula passes, and a slip in it fails."""

import pytest

from lemlib.sphinxext.execution import cases
from lemlib.sphinxext.formulas import verdicts

BOUND = "samples, fails=delta, right=bounds.hoeffding(hat_R_h, m, **options).value"


def objection(tex, check):
    made = cases.packed(check, {}, {})
    return made.get("error") or verdicts.objection(tex, verdicts.unpack(made["packed"]), {})


def readings(tex):
    """The right and the wrong formula, from one that holds «right→wrong»."""
    before, rest = tex.split("«")
    choice, after = rest.split("»")
    return [before + one + after for one in choice.split("→")]


@pytest.mark.parametrize(
    ("tex", "check"),
    [
        (r"R(h) \le \hat R(h) «+→-» \Delta \sqrt{\frac{\ln(1/\delta)}{2m}} .", BOUND),
        (r"R(h) \le \hat R(h) + \Delta \sqrt{\frac{\ln(1/\delta)}{«2→1»m}}", BOUND),
        (r"R(h) \le \hat R(h) + \Delta \sqrt{\frac{«\ln→\log_2»(1/\delta)}{2m}}", BOUND),
        (r"R(h) \le \hat R(h) «+ \Delta \sqrt{\frac{\ln(1/\delta)}{2m}}→»", "samples, fails=delta"),
        (r"R(«h→m») \le \hat R(h) + \Delta", "samples"),
        (r"\Pr(\bar X - \mu \ge t) «\le→\ge» e^{-2mt^2/\Delta^2}", "averages, t=each(.1, .5)"),
        (r"\operatorname{Var}[X] = \mathbb E\big[(X - \mu)^2\big] = \mathbb E[X^2] «-→+» \mu^2", "variables"),
        (r"\mathbb E[X]^2 = «\mu^2→\mathbb E[X^2]»", "variables"),
        (r"\mathbb E[X] = \sum_x «x→2» \Pr(X = x)", "X=coin(.2, 1, 4), x=[1, 4]"),
        (r"\mathbb E\Big[X \Bigm| Z\Big] = Z + «1→2»", "Z=uniform([0, 5]), X=coin(.5, Z, Z + 2)"),
        (r"\Pr(X = 6 \mid X > 3) = \tfrac1«3→6»", "X=uniform(range(1, 7))"),
        (
            r"\mathbb E[g \mid X_1, \dots, X_«i→m»] = X_1 + X_2 + \tfrac12",
            "m=3, i=2, X=draws(coin(.5), m), g=sum(X)",
        ),
        (r"\mathbb E[X_2 \mid X_1] = «y→X_1»", "X=draws(coin(.2, 0, 2.5), 2), y=.5"),
        (r"\mathbb E_\sigma[\sigma + Y] = «Y→1»", "sigma=uniform([-1, 1]), Y=coin(.5, 0, 2)"),
        (r"\mathbb E_«Q→P»[f(h)] = y", "drawn='h', P=simplex(3), Q=simplex(3), f=gaussian(3), y=Q @ f"),
        (r"\mathbb E\,\mathbf 1[X «\ne→=» 0] = \Pr(\text{it rains})", "X=coin(.2), it_rains=X > 0"),
        (r"\Pr(\bigcup_i A_i) = 1 - 0.8^«2→3»", "X=draws(coin(.2), 2), A=X > 0"),
        (r"H(p) = \sum_x p(x) \log_«2→3» \frac{1}{p(x)}", "p=simplex(4), H=information.entropy"),
        (r"\mathrm{kl}(«p \,\|\, q→q \| p») = y", "p=each(0, .3), q=.6, y=information.binary_kl(p, q)"),
        (
            r"\sum_{i,j} F_{ik} G_{«jl→lj»} = y",
            "F=gaussian(2, 3), G=gaussian(4, 4), k=3, l=2, y=F[:, 2].sum() * G[:, 1].sum()",
        ),
        (r"\max_{h \in \mathcal H} |R(h)| = «3→2»", "cal_H=range(1, 4), R=[1, -3, 2]"),
        (r"\sum_{j \ne i} x_j = «6→7»", "x=[1, 2, 4], i=1"),
        (
            r"y = \max\{q \le 1 : \mathrm{kl}(p \| q) \le «K→p»\}",
            "p=.25, K=.1, q=np.arange(5) / 4, y=information.binary_kl_inverse(p, K)",
        ),
        (r"\sum_{k=«0→1»}^m \binom mk p^k (1 - p)^{m-k} = 1", "m=5, p=.3"),
        (r"e^z = \sum_{k=0}^\infty \frac{z^k}{k«!→+1»}", "z=each(-.5, .9)"),
        (r"\sum_{k=1}^\infty f(k) = «1→0»", "f=lambda k: float(k == 50)"),
        (r"\sum_{k=1}^\infty f(k) = «0→1»", "f=lambda k: 0.0"),
        (r"\int_0^\infty r^«2→3» e^{-r}\,\mathrm dr = 2", ""),
        (r"q(1 - q)^2 = «0.128→0.0256»", "q=.2"),
        (r"f(1 - q)^2 = «2.56→1.28»", "q=.2, f=lambda x: 2 * x"),
        (r"{a + b} c = «7→9»", "a=1, b=2, c=3"),
        (r"\lfloor x \rfloor + \lceil x \rceil = «5→4»", "x=2.5"),
        (r"w = X^\top (XX^\top)^{«-1→1»} y", "X=gaussian(2, 4), y=gaussian(2), w=np.linalg.pinv(X) @ y"),
        (r"\|v - w\|^2 = \lVert v \rVert^2 - «2→3»\, v \cdot w + w^\top w", "v=gaussian(3), w=gaussian(3)"),
        (r"v \otimes v = \begin{pmatrix} 1 \\ 2 \\ 2 \\ «4→2» \end{pmatrix}", "v=[1, 2]"),
        (
            r"|x| = \begin{cases} x & \text{if } x > 0, \\ «-→»x & \text{otherwise}. \end{cases}",
            "x=each(-2, 3)",
        ),
        (r"|x| = x \quad (x > 0), \qquad |x| = -x \text{ if } x «<→>» 0", "x=each(-2, 3)"),
        (r"\begin{aligned} a &= b \\ &\quad + 1 \\ &\le «4→2», & b &= 2 \end{aligned}", "a=3, b=2"),
        (r"\lambda_\pm = (1 «\pm→+» g)^2 \quad \text{for every } g", "g=.5, lam_plus=2.25, lam_minus=.25"),
        (r"\underbrace{\ln(1 + x)}_{\text{gain}} \approx «x→2x»", "x=.05, within=.03"),
        (r"e^X «\ge→>» 1", "X=uniform([-1, 0, 1]), event=X >= 0"),
        (r"(a + b)^«2→3»", "a=2, b=3, value=a * a + 2 * a * b + b * b"),
        (r"Q \propto P e^{«-→»f}", "P=simplex(3), f=gaussian(3), Q=7 * P / np.exp(f)"),
        (r"2^{-C} = (1/«2→3»)^C", "C=each(100, 200)"),
        (r"e^{-«2→»mt^2}", "m=400, t=.5, value=np.exp(-2 * m * t * t)"),
        (r"e^{-50} \approx 1.93 \times 10^{-«22→23»}", ""),
        (r"3^{-C} «\le→\ge» 2^{-C}", "C=100"),
        (r"(a + b) - (c + d) = a + b - c «-→+» d = 0", "a=.1, b=.2, c=.7, d=-.4"),
        (r"\int_0^1 x^{-«1/2→1»}\,\mathrm dx < 1000", ""),
    ],
)
def test_the_right_formula_passes_and_its_slip_fails(tex, check):
    right, wrong = readings(tex)
    assert objection(right, check) == ""
    assert objection(wrong, check)


@pytest.mark.parametrize(
    ("tex", "check", "message"),
    [
        ("a + 1 = b", "a=each(1, 2), b=2", "says 3 = 2, in the case a = 2, b = 2"),
        ("a < a + 1", "a=1, right=3", "gives 2, but `right` is 3"),
        (r"\hat R_n(h) = 1", "", "`hat_R_n_h`"),
        (r"a \circ b = 1", "a=1, b=1", r"does not know `\circ`"),
        (r"a + \dots + b = 1", "a=1, b=1", r"use `\sum`"),
        ("a/bc = 1", "a=1, b=1, c=1", "two ways"),
        (r"\ln a b = 0", "a=1, b=1", "use brackets"),
        (r"\log a = 0", "a=1", "needs its base"),
        ("(a] = 1", "a=1", "do not match"),
        (r"a = \frac{1", "a=1", "missing"),
        ("a = = 1", "a=1", "cannot parse the formula from `= 1`"),
        ("x_0 = 1", "x=[1, 1]", "no entry 0"),
        (r"\sum_j x_j y_j = 2", "x=[1, 1], y=[1, 1, 1]", "one length"),
        (r"\sqrt a \ne 1", "a=-1", "undefined"),
        (r"\mathbb E[a] = 1", "a=1", "nothing in the cases is random"),
        ("a = 1", "a=each()", "cannot fail"),
        ("a + 1", "a=1", "cannot fail"),
        ("a + 1 = a + 1", "a=1", "cannot fail"),
        (r"a = 2 \quad (a > 1)", "a=1", "cannot fail"),
        ("a < b", "a=1, b=2, right=b", "set that side directly"),
        (r"a \le 1", "a=1", "equal in every case"),
        ("2^C = 3^C", "C=2000", "0 or infinite in every case"),
        ("2^{-C} = 3^{-C}", "C=2000", "0 or infinite in every case"),
        ("X > 5", "X=coin(.5), event=X > 5", "true somewhere"),
        ("X > 5", "X=coin(.5), fails=1", "below 1"),
        (r"a \approx 2", "a=1, within=1", "at most 0.2"),
        ("a < 2", "a=1, side3=2", "no side"),
        ("a < 2", "a=1, right=bounds.hoeffding(.1, 9)", "this is a Bound"),
        ("a = 1", "a=nothing", "`a` raised NameError"),
        ("X < 2", "X=weighted([0, 1], [.5, .6])", "sum to 1"),
        ("X_1 < 2", "X=draws(coin(.5), 40)", "20,000"),
    ],
)
def test_a_fault_says_what_is_wrong(tex, check, message):
    assert message in objection(tex, check)
