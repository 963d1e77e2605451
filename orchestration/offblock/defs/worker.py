"""The Celery application that `offblock worker` runs."""

from dagster_celery.executor import CeleryExecutor
from dagster_celery.make_app import make_app
from dagster_celery.tasks import create_task

from offblock.base.cluster import celery_arguments

app = make_app(CeleryExecutor.for_cli(**celery_arguments()).app_args())
create_task(app)
