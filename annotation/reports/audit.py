"""The verdict on a judge and where it errs, as blocks."""

from annotation.analysis.faults import JudgeAudit, JudgeFault
from annotation.core.prose import count
from annotation.llm.judges import judge_label
from annotation.questions.quotations import quotation, withheld_notes
from annotation.questions.verdicts import MAY_REPLACE, evidence, next_step, sentence
from annotation.questions.wording import worded
from annotation.reports.blocks import ADVICE, Block, RunLinks, Table, Words

_LINKS = 12


def faults_table(found: JudgeAudit) -> Table:
    """Tabulate examples of each way in which a judge errs, beside what the panel said."""
    rows = [
        [
            _fault(fault) if slip is fault.examples[0] else "",
            quotation(slip.wording, slip.mark, slip.withheld),
            "\n".join([worded(fault.question, slip.judged), slip.reason]).strip(),
            "\n".join([worded(fault.question, slip.panel), *slip.notes]),
        ]
        for fault in found.faults
        for slip in fault.examples
    ]
    header = ["Question", "The wording", "The judge said", "The panel said"]
    notes = withheld_notes(quote for fault in found.faults for quote in fault.quotes)
    return Table(f"Where {judge_label(found.judge)} errs", header, rows, notes)


def _fault(fault: JudgeFault) -> str:
    return f"{fault.question.label}: too {fault.direction} in {count(fault.runs, 'run')}"


def finding(found: JudgeAudit) -> list[Block]:
    """Give an audit's verdict on a judge, the researcher's next step and the evidence."""
    return [
        Words(sentence(found), "finding", MAY_REPLACE[found.verdict.answer]),
        Words(next_step(found.verdict), tone=ADVICE),
        Words(evidence(found.verdict), "note"),
    ]


def where_it_errs(found: JudgeAudit) -> list[Block]:
    """Return the table of a judge's errors, with links to some runs whose outcome it got wrong."""
    return [faults_table(found), RunLinks(found.verdict.wrong[:_LINKS])]
