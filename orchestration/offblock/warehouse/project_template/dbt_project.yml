name: my_project
profile: offblock

flags:
  send_anonymous_usage_stats: false

# Offblock is a package of this project, so `ref('flights')` works. What is in the schema `marts`
# is published.
models:
  my_project:
    +materialized: table
    +schema: project
    marts:
      +schema: marts
    features:
      +schema: marts

seeds:
  my_project:
    +schema: marts
