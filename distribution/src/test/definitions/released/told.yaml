id: told
sources: [{alias: s, file: s.csv}]
columns: all
notify: [{connection: chat, when: [review, failed], style: slack, samples: true}]
