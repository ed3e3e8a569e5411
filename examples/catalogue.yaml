# yaml-language-server: $schema=../packages/engine/workflows.schema.json
#
# For each product in a sheet with the columns sku, title, photo and scene: cuts the product out of its photo, sets it
# in a new scene, saves it in three marketplaces' sizes, and writes its copy. It needs a sheet and photos of your own.
#
#   replicate-agent workflows batch catalogue --workflows-file examples/catalogue.yaml --input products.csv --key sku --out out --offline

agents:
  - { id: cutter, model: 851-labs/background-remover, output_type: image }

  - id: set_designer
    model: black-forest-labs/flux-1.1-pro
    output_type: image
    defaults: { aspect_ratio: "1:1", output_format: png }

  - id: copywriter
    model: meta/meta-llama-3-70b-instruct
    system_prompt: Write a shop listing of about 60 words for this product. Reply with the listing alone.

workflows:
  - name: catalogue
    description: A product's pictures in three sizes, and its copy
    steps:
      # This turns a phone's photo upright and removes its location, before it is uploaded.
      - id: upright
        tool: image.resize
        with: { file: "${{ photo }}", width: 2048, height: 2048, fit: inside }
      - { id: cutout, agent: cutter }
      - id: backdrop
        agent: set_designer
        with: { prompt: "An empty surface for a product photo: ${{ scene }}" }
      - { id: canvas, tool: image.resize, with: { width: 2048, height: 2048, fit: cover } }
      - id: staged
        tool: image.overlay
        with: { file: "${{ output }}", image: "${{ steps.cutout.output }}", scale: 0.7 }
      - id: amazon
        tool: image.resize
        with:
          { file: "${{ steps.cutout.output }}", width: 2000, height: 2000, background: white, format: jpeg }
        save_as: "${{ sku }}-amazon"
      - id: etsy
        tool: image.resize
        with: { file: "${{ steps.staged.output }}", width: 2000, height: 1500, fit: cover, format: jpeg }
        save_as: "${{ sku }}-etsy"
      - id: instagram
        tool: image.resize
        with: { file: "${{ steps.staged.output }}", width: 1080, height: 1350, fit: cover, format: jpeg }
        save_as: "${{ sku }}-instagram"
      - { id: copy, agent: copywriter, input_map: { prompt: title }, save_as: "${{ sku }}" }
    output: '{"copy": output, "amazon": steps.amazon.output, "etsy": steps.etsy.output, "instagram": steps.instagram.output}'
