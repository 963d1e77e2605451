"""What is published, how it did on its checks, and where each column comes from."""

from starlette.responses import Response

from offblock.base.errors import OffblockError
from offblock.pages import responses, standing
from offblock.pages.visit import NotFoundError, Question, Visit
from offblock.warehouse import declarations
from offblock.web.lineage import drawing


class AskedMart(Question):
    mart: str = ""


class AskedColumn(Question):
    column: str


def page(visit: Visit) -> Response:
    asked = visit.ask(AskedMart)
    audited = visit.rows(
        """select mart from availability_audit group by mart
        order by sum(is_kept::integer) desc, mart limit 1"""
    )
    name = asked.mart or next((row["mart"] for row in audited), "flights")
    if not (table := declarations.tables().get(f"marts.{name}")):
        raise NotFoundError(f"There is no mart named `{name}`.")
    audit = visit.rows("from availability_audit where mart = ?", name)
    simulated = _simulated_tasks(visit)
    return responses.page(
        "data",
        visit,
        standing.of(visit, None, is_simulated=bool(simulated)),
        checks=visit.rows(
            "from check_results order by task != 'core', task, mart, status = 'passed', contract"
        ),
        repairs=visit.rows(
            "from load_factor_data_quality order by needs_attention desc, row_count desc, finding"
        ),
        marts=sorted(declarations.marts(), key=lambda mart: mart.name),
        table=table,
        audit={row["column_name"]: row for row in audit},
        simulated=simulated,
    )


def lineage(visit: Visit) -> Response:
    column = visit.ask(AskedColumn).column
    name, _, short = column.rpartition(".")
    table = declarations.tables().get(name)
    declared = next((each for each in table.columns if each.name == short), None) if table else None
    try:
        graph, fault = visit.request.app.state.tracer.graph(), None
    except OffblockError as error:
        graph, fault = None, str(error)
    if not declared and (not table or graph is not None) and column not in (graph or ()):
        raise NotFoundError(f"There is no column `{column}`. Write it as schema.table.column.")
    steps = drawing.upstream(graph, column) if graph else []
    return responses.page(
        "lineage",
        visit,
        standing.of(visit, None, is_simulated=False),
        column=column,
        table=table,
        declared=declared,
        graph=graph,
        fault=fault,
        drawing=drawing.draw(graph, column) if len(steps) > 1 else None,
        steps=[step for step in steps if graph.get(step)],
        readers=sorted(each for each, inputs in (graph or {}).items() if column in inputs),
        model_marts=[m for m in declarations.marts(table.task) if m.model_inputs] if table else [],
    )


def _simulated_tasks(visit: Visit) -> set[str]:
    marts = {
        "core": "source_coverage",
        "delay": "delay_labels",
        "load_factor": "load_factor_curves",
    }
    query = " union all ".join(
        f"(select '{task}' as task from {mart} where is_simulated limit 1)"
        for task, mart in marts.items()
    )
    return {row["task"] for row in visit.rows(query)}
