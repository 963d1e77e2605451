{{ days_near_holidays() }}
