# A report for each region of the demo:
#   salesagent report report.yaml -o "reports/{region}.pdf"
version: 1
title: "{region}: quarterly review"
period: last quarter
for_each: region
parameters:
  category: Winter Sports

sections:
  - review: [summary, change, target]

  - title: Margin by category
    metrics: [margin, revenue]
    by: category
    chart: none

  - title: "{category} by month"
    metrics: revenue
    where: {category: "{category}"}
    grain: month
    period: last 12 months
    compare_to: last year

  - question: Top 5 customers in {period}

  - title: If online sales were 10% higher
    analysis: what_if
    with: {percent: 10, segment: {channel: Online}}

  - review: [calls]

  - title: Next steps
    text: Please bring a plan for each customer at risk to the review meeting.
