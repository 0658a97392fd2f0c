name: shop
tables:
  customer:
    key: [id]
    columns: {id: string, name: string, email: string, plan: string, mrr: long, health: string}
    prefer: {email: [support, crm]} # people tell support their new address first
    present_in: [crm] # the CRM decides who is a customer
    inputs:
      - topic: shop.accounts
        source: crm
        format: salesforce
        object: Account
        fields: {email: Email__c}
      - topic: shop.contracts
        source: billing
        rows: full
        time: starts
        until: ends
        future: wait
        fields: {id: account}
        include: [plan, mrr]
      - topic: shop.tickets
        source: support
        rows: partial
        time: at
        fields: {id: account}
        include: [email, health] # a ticket's name is not the customer's
        delete_when: {event: removed}
