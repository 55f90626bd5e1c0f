openapi: 3.1.0
info:
  title: A shop's orders, as Kefu calls them
  version: "1"
  description: |
    A shop implements these operations under its `shop.base_url`; `parcel`, `products` and `coupon` are optional.
    Unknown fields are ignored, in both directions.

    Every request is signed. `Kefu-Signature` is `v1=` and the hex HMAC-SHA256, keyed with `shop.secret`, of these
    five parts joined by newlines: `Kefu-Timestamp` (Unix seconds), the method, the path and query as sent,
    `Idempotency-Key` (empty for a read), and the body. Answer 401 to a wrong signature, or to a timestamp more than
    five minutes off.
security:
  - signature: []
    timestamp: []

paths:
  /customers/{customer_id}/orders:
    get:
      operationId: orders
      summary: A signed-in customer's recent orders. Kefu keeps the newest ten.
      parameters:
        - {name: customer_id, in: path, required: true, schema: {type: string}, description: The identity's `sub`.}
        - $ref: "#/components/parameters/lang"
      responses:
        "200":
          description: Empty for an unknown customer. Each order's `customer_id` must be the one asked for.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Orders"}
        "401": {$ref: "#/components/responses/BadSignature"}

  /orders/{order_id}:
    get:
      operationId: order
      summary: One order. Kefu shows it only to its `customer_id`, to a verified guest, and to staff.
      parameters:
        - $ref: "#/components/parameters/order_id"
        - $ref: "#/components/parameters/lang"
        - name: proof
          in: query
          schema: {type: string, pattern: "^[0-9]{4,11}$"}
          description: What a guest gave as the order's phone number, or its last four digits.
      responses:
        "200":
          description: The order, whether or not the proof holds.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/CheckedOrder"}
        "401": {$ref: "#/components/responses/BadSignature"}
        "404": {description: There is no such order.}

  /orders/{order_id}/tracking:
    get:
      operationId: tracking
      summary: Where the order's parcel is.
      parameters:
        - $ref: "#/components/parameters/order_id"
        - $ref: "#/components/parameters/lang"
      responses:
        "200":
          description: The parcel.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Tracking"}
        "401": {$ref: "#/components/responses/BadSignature"}
        "404": {description: There is no parcel yet.}

  /parcels/{tracking_number}:
    get:
      operationId: parcel
      summary: Optional. Which order a parcel belongs to. Kefu then checks who may see the order, as always.
      parameters:
        - {name: tracking_number, in: path, required: true, schema: {type: string}}
        - $ref: "#/components/parameters/lang"
      responses:
        "200":
          description: The order's id.
          content:
            application/json:
              schema: {type: object, required: [order_id], properties: {order_id: {type: string}}}
        "401": {$ref: "#/components/responses/BadSignature"}
        "404": {description: "The number is unknown, or the shop does not look parcels up."}

  /orders/{order_id}/actions:
    post:
      operationId: action
      summary: Do something to an order, once.
      description: |
        Kefu repeats the request, with the same key, after a time-out, a 5xx or its own crash. Store the key and the
        answer in the same transaction as the change, and give a repeat that answer.
      parameters:
        - $ref: "#/components/parameters/order_id"
        - {name: Idempotency-Key, in: header, required: true, schema: {type: string}}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Action"}
      responses:
        "200":
          description: What happened.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/ActionResult"}
        "401": {$ref: "#/components/responses/BadSignature"}
        "404": {description: There is no such order.}
        "409": {description: The first request with this key is still being worked on. Kefu asks again.}
        "501": {description: The shop has no such action. Any 4xx or `refused` will do too. A person gets the ticket.}

  /products:
    post:
      operationId: products
      summary: Optional, with `shop.live_products`. What some products cost now, and their stock. It changes nothing.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [product_ids]
              properties:
                product_ids: {type: array, items: {type: string}, description: As in the catalogue.}
      responses:
        "200":
          description: Customers are told no figures for a product that is left out.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Listings"}
        "401": {$ref: "#/components/responses/BadSignature"}

  /coupons:
    post:
      operationId: coupon
      summary: Optional, with `shop.coupons`. Issue a coupon, once for each key.
      description: Two requests with one key may arrive at the same moment. Both get the one coupon.
      parameters:
        - {name: Idempotency-Key, in: header, required: true, schema: {type: string}}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Coupon"}
      responses:
        "200":
          description: What happened.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/CouponResult"}
        "401": {$ref: "#/components/responses/BadSignature"}
        "409": {description: The first request with this key is still being worked on. Kefu asks again.}

components:
  securitySchemes:
    signature: {type: apiKey, in: header, name: Kefu-Signature}
    timestamp: {type: apiKey, in: header, name: Kefu-Timestamp}
  parameters:
    order_id: {name: order_id, in: path, required: true, schema: {type: string}}
    lang:
      name: lang
      in: query
      schema: {enum: [zh, en]}
      description: The reader's language. A shop with one language ignores it.
  responses:
    BadSignature: {description: The signature is wrong or too old.}
  schemas:
    Amount: {type: string, pattern: '^[0-9]+(\.[0-9]+)?$', examples: ["168.00"]}
    Time: {type: [string, "null"], format: date-time}
    Note: {type: [string, "null"], maxLength: 1000, description: A sentence for the order's customer.}
    Order:
      type: object
      required: [id, state, title, amount]
      properties:
        id: {type: string}
        customer_id: {type: [string, "null"], description: Null when a guest placed it.}
        state:
          enum: [unpaid, paid, shipped, delivered, returning, cancelled, refunded]
          description: "`paid` is not yet shipped. `returning` covers an exchange too."
        title: {type: string, description: What was bought.}
        amount: {$ref: "#/components/schemas/Amount"}
        currency: {type: string, default: CNY}
        category: {type: string, description: The product category. A flow may dispatch by it.}
        address: {type: [string, "null"]}
        placed_at: {$ref: "#/components/schemas/Time"}
        delivered_at: {$ref: "#/components/schemas/Time"}
        items:
          type: [array, "null"]
          description: The order's lines, so that a request can cover some of them.
          items:
            type: object
            required: [title]
            properties:
              title: {type: string}
              amount:
                description: What was paid for the whole line.
                oneOf: [{$ref: "#/components/schemas/Amount"}, {type: "null"}]
        notes:
          type: [object, "null"]
          description: What the customer is told when they ask about one of these.
          properties:
            invoice: {$ref: "#/components/schemas/Note"}
            delivery: {$ref: "#/components/schemas/Note"}
            refund: {$ref: "#/components/schemas/Note"}
            after_sale: {$ref: "#/components/schemas/Note"}
    Orders:
      type: object
      required: [orders]
      properties:
        orders: {type: array, items: {$ref: "#/components/schemas/Order"}}
    CheckedOrder:
      allOf:
        - $ref: "#/components/schemas/Order"
        - properties:
            verified: {type: boolean, description: True only when `proof` was given and is right.}
            phone: {type: string, description: In place of `verified`. Kefu compares the proof with its end and shows it to nobody.}
    Tracking:
      type: object
      properties:
        carrier: {type: string}
        number: {type: string}
        events:
          type: array
          description: Newest first, unless each has a time.
          items:
            type: object
            required: [text]
            properties:
              text: {type: string}
              at: {$ref: "#/components/schemas/Time"}
    Action:
      type: object
      required: [action]
      properties:
        action:
          type: string
          description: The request's name in the flow.
          examples: [hurry, cancel, change_address, refund, return, exchange, price_protection, invoice,
            repair, missing_item, install, reschedule, change_contact, change_invoice]
        details:
          type: object
          additionalProperties: {type: string}
          description: |
            What the request collected: `reason`, and any of `address`, `recipient`, `phone`, `time`, `problem`,
            `items`, `exchange_for`, `return_tracking`, `invoice_title`, `tax_id` and `email`.
        amount:
          $ref: "#/components/schemas/Amount"
          description: Only when less than the order's amount was asked for or approved. Pay back no more than this.
        customer_id: {type: string, description: Absent for a verified guest.}
        ticket: {type: string, description: The ticket's reference.}
        approved_by: {type: string, description: The staff name. Absent when the rules needed no approval.}
        note: {type: string, description: What the reviewer wrote to the customer. Absent when they wrote nothing.}
        lang: {enum: [zh, en]}
    ActionResult:
      type: object
      required: [status]
      properties:
        status: {enum: [done, refused]}
        message:
          type: string
          maxLength: 1000
          description: When done, the customer reads it. When refused, staff read it as the reason.
        amount: {$ref: "#/components/schemas/Amount"}
    Figures:
      type: object
      description: A figure that is absent or null stands as the catalogue has it.
      required: [id]
      properties:
        id: {type: string}
        price: {oneOf: [{$ref: "#/components/schemas/Amount"}, {type: "null"}]}
        member_price: {oneOf: [{$ref: "#/components/schemas/Amount"}, {type: "null"}]}
        stock: {type: [integer, "null"]}
        in_stock: {type: [boolean, "null"], description: For a shop that gives no count.}
    Listings:
      type: object
      required: [products]
      properties:
        products:
          type: array
          items:
            allOf:
              - $ref: "#/components/schemas/Figures"
              - properties:
                  promotion: {type: [string, "null"], maxLength: 500, description: Empty when it has ended.}
                  variants:
                    type: array
                    description: Each `id` is the variant's code or, if it has none, its options joined by spaces.
                    items: {$ref: "#/components/schemas/Figures"}
    Coupon:
      type: object
      required: [customer_id, amount]
      properties:
        customer_id: {type: string}
        tier: {enum: [standard, vip, enterprise]}
        rule: {type: string, description: The name of the flow's rule that allowed it.}
        amount: {$ref: "#/components/schemas/Amount"}
        min_basket: {$ref: "#/components/schemas/Amount"}
        currency: {type: string}
        product_ids: {type: array, items: {type: string}, description: What the customer was asking about.}
        key: {type: string, description: The same as `Idempotency-Key`.}
        ticket: {type: string}
        lang: {enum: [zh, en]}
    CouponResult:
      type: object
      required: [status]
      properties:
        status: {enum: [done, refused]}
        code: {type: string, maxLength: 100, description: Absent when the coupon went into the customer's account.}
        message: {type: string, maxLength: 1000}
