select * from {{ source('marts', 'delay_board_history') }}
