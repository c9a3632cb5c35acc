from coldopen.store.outputs import write_editable
from coldopen.store.plans import PLAN_NAME, plan_text


def save_plan(plan, folder):
    return write_editable(folder / PLAN_NAME, plan_text(plan, folder))
