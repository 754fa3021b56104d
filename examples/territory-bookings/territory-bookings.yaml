id: territory-bookings
name: Bookings by territory
description: Each booking with the rep who looks after its account.

sources:
  - {alias: bookings, file: bookings.csv, key: [booking]}
  - {alias: territories, file: territories.csv, key: [account]}

# The mistake: a territory has many accounts, so this gives each booking every one of them.
join:
  type: left
  match:
    - fields: [bookings.territory, territories.territory]

columns:
  - {name: booking, from: bookings.booking}
  - {name: territory, from: bookings.territory}
  - {name: account, from: territories.account}
  - {name: rep, from: territories.rep}
  - {name: amount, from: bookings.amount, type: number}
